package inventory

// Change is what a plan does to a machine: the value of tf.change. It is "" without a plan.
type Change string
