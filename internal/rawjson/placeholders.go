package rawjson

// Two placeholders stand in JSON text for values that expressions cannot see.
const (
	// Unknown is the text of the JSON string that stands for a value which a plan will know only after apply.
	Unknown = "known_after_apply"
	// Sensitive is the JSON, spelled exactly so, that stands for a sensitive value. Expressions find it undefined.
	Sensitive = `{"__tf_inventory_hidden":true}`
)
