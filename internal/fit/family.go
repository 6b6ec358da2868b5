package fit

import "github.com/regress/regress/internal/family"

// CheckFamily returns the family that the options name, with its link.
func (o *Options) CheckFamily() (*family.Family, error) {
	f, err := family.Parse(o.Family)
	if err != nil {
		return nil, Refuse(Family, "%v", err)
	}
	if err := f.SetLink(o.Link); err != nil {
		return nil, Refuse(Link, "%v", err)
	}
	if o.Trials != "" && f.Name != family.Binomial {
		return nil, Refuse(Trials, "is for --family binomial; for a count over an exposure, add the term offset(log(exposure))")
	}
	return f, nil
}
