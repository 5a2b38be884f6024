package diff

import "tf-inventory/internal/secret"

// Hide replaces each secret in some changes. It may be the value of a variable, or a part of a group's name.
func Hide(changes []Change, secrets secret.Known) {
	for i := range changes {
		change := &changes[i]
		change.Group = secrets.ShowText(change.Group)
		change.Joined, change.Left = secrets.ShowTexts(change.Joined), secrets.ShowTexts(change.Left)
		for j := range change.Fields {
			change.Fields[j].hide(secrets)
		}
	}
}

func (f *Field) hide(secrets secret.Known) {
	switch {
	case f.Name == childrenField && f.variable == "":
		f.Before, f.After = secrets.Redact(f.Before), secrets.Redact(f.After)
	case f.variable != "" && (!secrets.MayShow(f.variable, f.Before) || !secrets.MayShow(f.variable, f.After)):
		// One side may be a secret that only the other gives away, as an old password is.
		f.Before, f.After, f.variable = hidden(f.Before), hidden(f.After), ""
	}
}

func hidden(value string) string {
	if value == "" {
		return ""
	}
	return secret.Placeholder
}
