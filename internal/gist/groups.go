package gist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// Group is the account of one group. One that has no model is Useless, and has no Miss.
type Group struct {
	Name  string
	Trust Trust
	Miss  Miss
}

// mostDescribed is how many groups have their drivers found. No more have a sample of their rows.
const mostDescribed = 12

// ofGroups sums up the groups' own accounts. The quantiles of a fan are one group.
func ofGroups(m *regress.Model, rows, test *summary.Sample) Gist {
	by := m.By()
	quantiles := max(len(m.Quantiles()), 1)
	if quantiles > 1 {
		by = by[:len(by)-1]
		test = nil // which scores only the central quantile
	}
	if len(by) == 0 {
		if s := subjectOf(m.Groups(), rows, nil); s != nil {
			return s.gist()
		}
	}
	g := Gist{Title: "Predicting by " + words.List(m.By()), Miss: Miss{Figure: unknown}}
	var fitted []*subject
	var total int64
	for k, members := range slices.Collect(slices.Chunk(m.Groups(), quantiles)) {
		group := Group{Name: strings.Join(members[0].Levels[:len(by)], ", "), Trust: Trust{Useless, "No model", "It could not be fitted."}}
		if s := subjectOf(members, sampleOf(rows, k), sampleOf(test, k)); s != nil {
			group.Trust, group.Miss = s.trust(), s.miss()
			fitted = append(fitted, s)
			total += s.fit.Rows
		}
		g.Groups = append(g.Groups, group)
	}
	slices.SortStableFunc(g.Groups, func(a, b Group) int { return cmp.Compare(a.Trust.Grade, b.Trust.Grade) })
	g.Trust = trustOfGroups(g.Groups)
	if fitted == nil {
		return g
	}
	g.Title = fitted[0].title() + ", for each " + words.List(by)
	inputs := slices.DeleteFunc(m.Inputs(), func(in regress.Input) bool { return slices.Contains(by, in.Name) })
	g.Basis = basis(inputs, total) + " Each group has a model of its own."
	g.Miss = missOfGroups(g.Groups)
	g.Drivers, g.Others = driversOfGroups(fitted)
	return g
}

func sampleOf(all *summary.Sample, group int) *summary.Sample {
	if all == nil {
		return nil
	}
	return all.Groups[group]
}

// subjectOf takes a group, or that of each of its quantiles. It returns nil if they have no model.
func subjectOf(members []regress.Group, rows, test *summary.Sample) *subject {
	var fan []*subject
	var cores []*model.Model
	for _, member := range members {
		if member.Model == nil {
			return nil
		}
		s := newSubject(member.Model, nil, test)
		fan, cores = append(fan, s), append(cores, s.core)
	}
	central := fan[model.Central(cores)]
	central.rows = rows
	if len(fan) > 1 {
		central.fan = fan
	}
	return central
}

// trustOfGroups takes them in order of their grades. They are sound only if each is.
func trustOfGroups(groups []Group) Trust {
	worst, best := groups[0].Trust, groups[len(groups)-1].Trust
	if !slices.ContainsFunc(groups, func(g Group) bool { return g.Trust != worst }) {
		worst.Reason = "The same goes for every group. " + worst.Reason
		return worst
	}
	var counts [Sound + 1]int
	for _, g := range groups {
		counts[g.Trust.Grade]++
	}
	labels := [...]string{
		Useless: "not to be relied on", Doubtful: "to be used with care", Untested: "promising but untested", Sound: "to be relied on",
	}
	var parts []string
	for grade, count := range slices.Backward(counts[:]) {
		if count == 1 {
			parts = append(parts, "1 is "+labels[grade])
		} else if count > 1 {
			parts = append(parts, words.Whole(count)+" are "+labels[grade])
		}
	}
	trust := graded(worst.Grade, fmt.Sprintf("Of the %s, %s.", words.Count(len(groups), "group"), words.List(parts)))
	if worst.Grade < Untested && worst.Grade != best.Grade && (best.Grade > Doubtful || 2*counts[Useless] < len(groups)) {
		trust.Grade, trust.Advice = Doubtful, "It depends on the group"
	}
	return trust
}

// missOfGroups returns that of the middle group, with the range of them all.
func missOfGroups(groups []Group) Miss {
	var misses []Miss
	for _, g := range groups {
		if g.Miss.Figure != "" && g.Miss.Figure != unknown {
			misses = append(misses, g.Miss)
		}
	}
	if misses == nil {
		return Miss{Figure: unknown}
	}
	slices.SortStableFunc(misses, func(a, b Miss) int { return cmp.Compare(a.size, b.size) })
	miss := misses[len(misses)/2]
	if len(misses) > 1 {
		miss.Text += fmt.Sprintf(" This is the middle group; the best has %s, and the worst %s.",
			misses[0].Figure, misses[len(misses)-1].Figure)
	}
	return miss
}

// driversOfGroups ranks the inputs by their mean share in the first groups, and counts the groups in which each takes each course.
func driversOfGroups(fitted []*subject) (drivers []Driver, others string) {
	described := fitted[:min(len(fitted), mostDescribed)]
	var names []string
	own := map[string][]Driver{}
	for _, s := range described {
		found, _ := s.drivers()
		for _, d := range found {
			if own[d.Name] == nil {
				names = append(names, d.Name)
			}
			own[d.Name] = append(own[d.Name], d)
		}
	}
	for _, name := range names {
		drivers = append(drivers, pooled(own[name], len(described), fitted[0].prediction()))
	}
	if drivers == nil {
		return nil, "It found no input whose effect stands out from chance."
	}
	slices.SortStableFunc(drivers, func(a, b Driver) int { return cmp.Compare(b.Share, a.Share) })
	for k := range slices.Backward(drivers) {
		drivers[k].Share /= drivers[0].Share
	}
	if len(described) < len(fitted) {
		others = fmt.Sprintf("This goes by the first %d groups.", len(described))
	}
	return leading(drivers, others)
}

// pooled makes one driver of the same input's in some of so many groups.
func pooled(own []Driver, groups int, prediction string) Driver {
	d := Driver{Name: own[0].Name}
	var courses []string
	counts := map[string]int{}
	for _, one := range own {
		d.Share += one.Share
		if one.course != "" && counts[one.course] == 0 {
			courses = append(courses, one.course)
		}
		counts[one.course]++
	}
	if courses == nil {
		return d
	}
	slices.SortStableFunc(courses, func(a, b string) int { return counts[b] - counts[a] })
	lead := words.Capitalised(prediction) + " "
	if !strings.HasPrefix(courses[0], "is ") && !strings.HasPrefix(courses[0], "depends") {
		lead = "As it grows, " + prediction + " "
	}
	if counts[courses[0]] == groups {
		d.Text = lead + courses[0] + " in every group."
		d.X, d.Y = own[0].X, own[0].Y
		return d
	}
	const mostCourses = 3
	var parts []string
	for _, course := range courses[:min(len(courses), mostCourses)] {
		parts = append(parts, fmt.Sprintf("%s in %d", course, counts[course]))
	}
	d.Text = fmt.Sprintf("%s%s of the %d groups.", lead, words.List(parts), groups)
	return d
}
