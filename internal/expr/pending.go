package expr

func unsupported() *evalError { return errorf("not supported yet") }

func isoFormat(value, string, string) string { panic(unsupported()) }
func durationText(int64) string              { panic(unsupported()) }
func duration(int64) value                   { panic(unsupported()) }
func shiftTime(value, int64) value           { panic(unsupported()) }
func markSafe(string) value                  { panic(unsupported()) }
func escapeHTML(value) value                 { panic(unsupported()) }
func percentFormat(string, value) string     { panic(unsupported()) }
