package imaging

import (
	"cmp"
	"image"
	"math"
	"slices"
	"sort"

	"spectrad/internal/spectrum"
)

type run = spectrum.Run

// region is a set of pixels: runs in reading order, no two of which meet in a row.
// All work on regions takes time in proportion to their outlines, not their areas.
type region []run

// newRegion reuses the runs' storage.
func newRegion(runs []run) region { return spectrum.JoinRuns(runs) }

func (g region) area() int {
	n := 0
	for _, r := range g {
		n += r.Len()
	}
	return n
}

func (g region) bounds() image.Rectangle {
	from, to := g[0].From, g[0].To
	for _, r := range g {
		from, to = min(from, r.From), max(to, r.To)
	}
	return image.Rect(int(from), int(g[0].Y), int(to), int(g[len(g)-1].Y)+1)
}

// after returns the index of the first run that ends after pixel (x, y).
func (g region) after(x, y int32) int {
	return sort.Search(len(g), func(i int) bool { return g[i].Y > y || g[i].Y == y && g[i].To > x })
}

func (g region) contains(p point) bool {
	x, y := int32(p.x), int32(p.y)
	i := g.after(x, y)
	return i < len(g) && g[i].Y == y && g[i].From <= x
}

// intersect costs little when g is small, however large other is.
func (g region) intersect(other region) region {
	var both region
	for _, r := range g {
		for _, o := range other[other.after(r.From, r.Y):] {
			if o.Y != r.Y || o.From >= r.To {
				break
			}
			both = append(both, run{Y: r.Y, From: max(r.From, o.From), To: min(r.To, o.To)})
		}
	}
	return both
}

// without returns the pixels of g that are not in other.
func (g region) without(other region) region {
	var rest region
	for _, r := range g {
		for _, shared := range (region{r}).intersect(other) {
			if shared.From > r.From {
				rest = append(rest, run{Y: r.Y, From: r.From, To: shared.From})
			}
			r.From = shared.To
		}
		if r.From < r.To {
			rest = append(rest, r)
		}
	}
	return rest
}

// splitByLine returns the parts of g on either side of the line through a place with the given normal.
func (g region) splitByLine(through, normal point) []region {
	var sides [2][]run
	for _, r := range g {
		for x := r.From; x < r.To; x++ {
			side := 0
			if (point{float64(x) + 0.5, float64(r.Y) + 0.5}).minus(through).dot(normal) > 0 {
				side = 1
			}
			sides[side] = append(sides[side], run{Y: r.Y, From: x, To: x + 1})
		}
	}
	return slices.Concat(newRegion(sides[0]).components(1), newRegion(sides[1]).components(1))
}

// forAdjacentRuns calls meet for each two runs of neighbouring rows that share an
// edge, with its length. The runs must be in reading order.
func forAdjacentRuns(runs []run, meet func(above, below, length int)) {
	above := 0
	for below, r := range runs {
		for runs[above].Y < r.Y-1 || runs[above].Y == r.Y-1 && runs[above].To <= r.From {
			above++
		}
		for i := above; runs[i].Y == r.Y-1 && runs[i].From < r.To; i++ {
			meet(i, below, int(min(r.To, runs[i].To)-max(r.From, runs[i].From)))
		}
	}
}

// thickness is about a blob's, and needs no outline: by Cauchy's formula, that is π/4 as long as the pixels' outer edges.
func (g region) thickness() float64 {
	area := g.area()
	edges := 2 * (len(g) + area)
	forAdjacentRuns(g, func(_, _, length int) { edges -= 2 * length })
	return 2 * float64(area) / (math.Pi / 4 * float64(edges))
}

// hasHoles takes a connected region, whose runs then meet in a loop.
func (g region) hasHoles() bool {
	meetings := 0
	forAdjacentRuns(g, func(_, _, _ int) { meetings++ })
	return meetings >= len(g)
}

// components returns the parts of at least minArea pixels that hang together
// by their edges, in the reading order of their first pixels. It is
// 4-connected component labelling of runs, by union-find with path halving.
func (g region) components(minArea int) []region {
	parent := make([]int32, len(g))
	for i := range parent {
		parent[i] = int32(i)
	}
	root := func(i int) int32 {
		r := int32(i)
		for parent[r] != r {
			parent[r] = parent[parent[r]]
			r = parent[r]
		}
		return r
	}
	forAdjacentRuns(g, func(above, below, _ int) {
		a, b := root(above), root(below)
		parent[max(a, b)] = min(a, b)
	})
	tally := make([]struct{ area, runs, part int32 }, len(g))
	for i, r := range g {
		t := &tally[root(i)]
		t.area += r.To - r.From
		t.runs++
	}
	var parts []region
	for i, r := range g {
		t := &tally[root(i)]
		if int(t.area) < minArea {
			continue
		}
		if int(parent[i]) == i {
			t.part = int32(len(parts))
			parts = append(parts, make(region, 0, t.runs))
		}
		parts[t.part] = append(parts[t.part], r)
	}
	return parts
}

// contact is the edge that two regions share. A is the lower index.
type contact struct{ a, b, length int }

// contacts lists the pairs of regions that share an edge, in order.
func contacts(regions []region) []contact {
	type owned struct {
		run
		owner int
	}
	var all []owned
	for owner, g := range regions {
		for _, r := range g {
			all = append(all, owned{r, owner})
		}
	}
	slices.SortFunc(all, func(a, b owned) int { return a.Compare(b.run) })
	lengths := map[[2]int]int{}
	meet := func(i, j, length int) {
		if a, b := all[i].owner, all[j].owner; a != b {
			lengths[[2]int{min(a, b), max(a, b)}] += length
		}
	}
	runs := make([]run, len(all))
	for i, r := range all {
		runs[i] = r.run
		if i > 0 && all[i-1].Y == r.Y && all[i-1].To == r.From {
			meet(i-1, i, 1)
		}
	}
	forAdjacentRuns(runs, meet)
	list := make([]contact, 0, len(lengths))
	for pair, length := range lengths {
		list = append(list, contact{pair[0], pair[1], length})
	}
	slices.SortFunc(list, func(p, q contact) int { return cmp.Or(cmp.Compare(p.a, q.a), cmp.Compare(p.b, q.b)) })
	return list
}
