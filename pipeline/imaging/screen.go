package imaging

import (
	"slices"

	"spectrad/internal/record"
)

// segmentOn finds the kernels against the background that the seeds start. It first sets aside what is no part of the sample.
func (s scene) segmentOn(g *background, probes, seeds []probe, channels []int) segmentation {
	m := s.contrastWith(g, channels)
	visible := m.above(m.floor)
	blobs := visible.components(minArea)
	if !s.screened {
		return m.segment(visible, blobs)
	}
	fixtures := m.fixtures(blobs)
	if len(fixtures) > 0 {
		for i, f := range fixtures {
			fixtures[i] = s.describe(f, m, channels)
		}
		// A card's colours sway the fit, and what is taken for shadow.
		if free := s.clearOf(fixtures, seeds); len(free) > 0 {
			g = fitBackground(s.clearOf(fixtures, probes), free)
			m = s.contrastWith(g, channels)
		}
		m.hide(fixtures)
		visible = m.above(m.floor)
		blobs = visible.components(minArea)
	}
	glows := s.removeGlows(m, blobs, channels)
	if s.coverGlare(m, g, visible, blobs) || m.hadGlow {
		visible = m.above(m.floor)
		blobs = visible.components(minArea)
	}
	found := m.segment(visible, blobs)
	printed := slices.DeleteFunc(found.fixtures, func(text fixture) bool {
		return slices.ContainsFunc(fixtures, func(f fixture) bool { return f.grown(f.width() / 2).contains(text.centre()) })
	})
	found.fixtures = slices.Concat(fixtures, printed, glows)
	found.noise = g.noise
	return found
}

func (s scene) clearOf(fixtures []fixture, probes []probe) []probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p probe) bool {
		at := point{p.at.x * float64(s.Cols), p.at.y * float64(s.Rows)}
		return slices.ContainsFunc(fixtures, func(f fixture) bool { return f.grown(f.margin).contains(at) })
	})
}

// hide makes the fixtures unseen. A kernel that leans on one may lie partly beneath, and is then like one cut by the border.
func (m *contrastMap) hide(fixtures []fixture) {
	m.hasFixtures = true
	for _, f := range fixtures {
		for _, r := range m.pixelsOf(f.grown(f.margin)) {
			row := m.row(int(r.Y))[r.From:r.To]
			for x := range row {
				row[x] = unseen
			}
		}
	}
}

// showsSheet reports whether a label is so large that it may be the paper on which the kernels lie.
func (s scene) showsSheet(found segmentation) bool {
	const sheetFraction = 0.05 // of the image
	return slices.ContainsFunc(found.fixtures, func(f fixture) bool {
		return f.kind == record.PaperLabel && f.area() > sheetFraction*float64(s.Rows*s.Cols)
	})
}
