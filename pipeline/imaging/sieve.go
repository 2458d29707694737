package imaging

import (
	"math"
	"slices"

	"spectrad/internal/vec"
)

// clearance is how far above the floor a kernel's contrast must be.
const clearance = 1.25

// resolvedWidth is the width from which a shape is the object's own. Any speck of a few pixels looks oval.
const resolvedWidth = 2.5 * minWidth

// sieve tells kernels from debris and from the frame, by the image's own typical kernel.
type sieve struct {
	// typical is zero if nothing in the image is like a kernel.
	typical  form
	contrast float64
	shortest float64
	m        *contrastMap
}

// newSieve learns what is typical. Where nothing says how long a kernel must be,
// objects that are tiny beside the image may all be dust.
func newSieve(blobs [][]piece, m *contrastMap) sieve {
	const sidePerTiny = 40 // what fits more often than this along the image's side is tiny
	s := sieve{m: m, shortest: m.shortest}
	exemplars := s.learn(blobs)
	tiny := math.Sqrt(float64(m.rows*m.cols)) / sidePerTiny
	if m.shortest == 0 && len(exemplars) > 0 && s.typical.length < tiny && s.dusty(exemplars) {
		s.shortest = tiny
		s.learn(blobs)
	}
	return s
}

// dusty reports whether tiny pieces are sparse, and also barely measurable or of all sizes.
func (s sieve) dusty(pieces []piece) bool {
	const (
		variedLogArea  = 0.5  // an interquartile range; the seeds of one lot are more alike
		sparseFraction = 0.01 // of the image; a sample of tiny seeds covers more
		fewPieces      = 5    // too few to tell by their sizes
	)
	var logs []float64
	for _, p := range pieces {
		logs = append(logs, math.Log(p.form.area))
	}
	varied := quantile(logs, 0.75)-quantile(logs, 0.25) > variedLogArea
	sparse := areaOf(pieces) < sparseFraction*float64(s.m.rows*s.m.cols)
	few := len(pieces) < fewPieces
	if s.m.screened && (s.typical.width >= resolvedWidth || few && s.typical.area >= 2*minArea) {
		return false
	}
	return sparse && (few || s.typical.area < 2*minArea || varied)
}

func areaOf(pieces []piece) (area float64) {
	for _, p := range pieces {
		area += p.form.area
	}
	return area
}

// learn takes the typical kernel from the best sort of piece that the image
// has, and returns those: whole and oval, then whole, then cut by the border.
func (s *sieve) learn(blobs [][]piece) (exemplars []piece) {
	// The weaker the other evidence, the less slender a piece may be, lest a fibre or a tray's edge set the standard.
	const (
		ovalAspect     = 12 // length over width
		wholeAspect    = 4
		cutAspect      = 5
		wholeMisfit    = 1 // a shape that fills half its ellipse
		sidePerCut     = 4 // what the border cuts along more than this part of a side is a frame
		blobPerFitting = 4 // any frame yields a few oval pieces when it is cut up, but less than this part of it
	)
	side := float64(min(s.m.rows, s.m.cols))
	oval := func(p piece) bool { return p.hidden == 0 && p.misfit < ovalMisfit && p.width > p.length/ovalAspect }
	whole := func(p piece) bool {
		return p.hidden == 0 && p.misfit < wholeMisfit && p.width > p.length/wholeAspect && !p.ragged()
	}
	cutByBorder := func(p piece) bool {
		return !p.touching && p.misfit < ovalMisfit && p.width > p.length/cutAspect && float64(p.hidden) < side/sidePerCut
	}
	for _, fits := range []func(piece) bool{oval, whole, cutByBorder} {
		for _, pieces := range blobs {
			fitting := slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !fits(p) || !s.isObject(p) })
			if areaOf(fitting) > areaOf(pieces)/blobPerFitting {
				exemplars = append(exemplars, fitting...)
			}
		}
		if len(exemplars) > 0 {
			break
		}
	}
	median := func(value func(piece) float64) float64 {
		return weightedMedian(exemplars, value, func(p piece) float64 { return p.form.area })
	}
	s.contrast = median(func(p piece) float64 { return p.contrast })
	s.typical = form{
		area:   median(func(p piece) float64 { return p.form.area }),
		length: median(func(p piece) float64 { return p.length }),
		width:  median(func(p piece) float64 { return p.width }),
		misfit: median(func(p piece) float64 { return p.misfit }),
	}
	return exemplars
}

// isObject reports whether a piece is an object at all, and not noise, dust, a fibre or a patch of light.
func (s sieve) isObject(p piece) bool {
	const (
		minSharpness   = 0.25 // a patch of light fades out all round
		lengthPerWidth = 3    // the least length also sets a least width, which keeps fibres out
	)
	large := p.form.area >= minArea && p.width-s.m.blur >= max(minWidth, s.shortest/lengthPerWidth) && p.length-s.m.blur >= s.shortest
	// Within a cluster, little of an outline meets the background.
	sharp := p.edgeSharpness >= minSharpness || p.touching && p.edgeSharpness > 0
	return large && sharp && p.contrast > clearance*s.m.floor && !s.isDish(p)
}

// isDish reports whether a piece fills much of the image, and is a truer circle or rectangle than anything that grew.
func (s sieve) isDish(p piece) bool {
	const (
		rectangleMisfit = math.Pi/3 - 1
		imagePerDish    = 4     // a dish fills at least this part of the image
		trueness        = 0.005 // how far a made thing strays from its shape: in misfit, or as a fraction of its width
		solidity        = 0.99  // tells a rectangle from a dented shape of the same misfit
	)
	if p.form.area < float64(s.m.rows*s.m.cols)/imagePerDish {
		return false
	}
	if math.Abs(p.misfit-rectangleMisfit) < trueness {
		return p.outline.area() > solidity*p.outline.hull().area()
	}
	centre := p.moments().centre()
	radii := make([]float64, len(p.outline))
	for i, q := range p.outline {
		radii[i] = q.minus(centre).length()
	}
	// The outer tenths may be kernels that lean on the rim, and the pixel grid adds 1.
	return quantile(radii, 0.9)-quantile(radii, 0.1) < 1+trueness*p.width
}

// relative compares a piece with the typical kernel: its area and its width as
// ratios, and its misfit as a difference.
func (s sieve) relative(p piece) (size, girth, excess float64) {
	return p.form.area / s.typical.area, p.width / s.typical.width, p.misfit - s.typical.misfit
}

// passes reports whether a piece is a kernel.
func (s sieve) passes(p piece) bool {
	const (
		knotSize       = 0.4 // a smaller piece that is also faint is a knot in the background's weave
		faintSharpness = 0.5 // a faint piece needs twice the edge of others, to be no stain
		smallSize      = 0.5 // below this it may be chaff or a crumb
	)
	if s.typical.area == 0 || !s.isObject(p) {
		return false
	}
	size, _, _ := s.relative(p)
	faint := p.contrast < s.contrast/2
	switch {
	case size < knotSize && faint && p.contrast < 2*s.m.floor:
		return false
	case p.hidden > 0:
		return s.passesCut(p)
	case faint && (p.edgeSharpness < faintSharpness || p.ragged()):
		return false
	case size < smallSize:
		return s.passesSmall(p) || s.isCrescent(p)
	}
	return s.passesFullSize(p)
}

// passesCut tells a kernel that the border cuts from a sliver of the frame.
func (s sieve) passesCut(p piece) bool {
	const (
		minSize   = 0.1  // less is a crumb, for all that can be seen
		minGirth  = 0.25 // of the typical width, and of the typical width over length; a frame's edge is thinner
		maxExcess = 0.12 // twice what halving an ellipse adds
		maxLength = 4    // in typical lengths; more is the end of a ruler
		leaning   = 0.5  // of the typical area and width
		maxHidden = 1.5  // in typical lengths, which allows for a kernel in a corner
	)
	if s.m.screened && p.length > maxLength*s.typical.length {
		return false
	}
	size, girth, excess := s.relative(p)
	// Beside a fixture lie scraps of its rim, its print and its shadow.
	if s.m.hasFixtures && !s.m.reachesBorder(p.region) {
		return min(size, girth) > leaning && excess < maxExcess && p.contrast > s.contrast/2 && float64(p.hidden) < maxHidden*s.typical.length
	}
	stout := girth > minGirth && p.width/p.length > minGirth*s.typical.width/s.typical.length
	return size > minSize && stout && excess < maxExcess && float64(p.hidden) < maxHidden*s.typical.length
}

// passesSmall tells a small seed from debris. The smaller it is, the more
// regular it must be: chaff and crumbs are ragged, and small seeds are not.
func (s sieve) passesSmall(p piece) bool {
	const (
		minSize      = 0.03 // less is dust, however round
		minGirth     = 0.15 // less is an awn or a fibre
		baseExcess   = 0.01 // allowed at any size, for the pixel grid
		excessGrowth = 0.25 // with the square of the size, to about half an ellipse's misfit at half the size
		tinySize     = 0.15 // a smaller piece must have the resolvedWidth
	)
	size, girth, excess := s.relative(p)
	regular := excess < baseExcess+excessGrowth*size*size
	resolved := size > tinySize || p.width >= resolvedWidth
	return size > minSize && girth > minGirth && regular && resolved
}

// isCrescent reports whether a piece is what glare leaves of a kernel on a white tray: it still spans the kernel.
func (s sieve) isCrescent(p piece) bool {
	const (
		minSpan  = 0.7 // of the typical width
		minGirth = 0.3
	)
	_, girth, _ := s.relative(p)
	return s.m.glossy && p.length > minSpan*s.typical.width && girth > minGirth
}

// passesFullSize admits nearly any shape, since a foreign object must be judged too.
func (s sieve) passesFullSize(p piece) bool {
	const (
		minGirth      = 0.4 // less is a fibre
		stripLength   = 3   // in typical lengths: what is so long, and no wider than stripGirth, is the edge of the tray
		stripGirth    = 1.5
		excessPerSize = 0.5 // up to twice the typical size; more is a tangle
	)
	size, girth, excess := s.relative(p)
	compact := p.length < stripLength*s.typical.length || girth > stripGirth
	return girth > minGirth && compact && excess < excessPerSize*min(size, 2)
}

// ragged reports whether the outline is far longer than its hull's, as a stain's is.
func (p piece) ragged() bool {
	const raggedRatio = 1.12 // above what a kidney's hollow adds
	return p.outline.smoothed().length() > raggedRatio*p.outline.hull().length()
}

// isTypical reports whether a piece is very like the typical kernel.
func (s sieve) isTypical(p piece) bool {
	// The bounds take in the kernels of one lot, and leave out halves and pairs.
	const (
		minSize   = 0.4
		maxSize   = 2
		maxExcess = 0.03
		minGirth  = 0.6
	)
	size := p.form.area / s.typical.area
	return size > minSize && size < maxSize && p.misfit < s.typical.misfit+maxExcess && p.width > minGirth*s.typical.width
}

func (s sieve) countTypical(pieces []piece) int {
	n := 0
	for _, p := range pieces {
		if s.isTypical(p) {
			n++
		}
	}
	return n
}

func (s sieve) sift(blobs [][]piece) segmentation {
	kernels := make([][]piece, len(blobs))
	vec.For(len(blobs), func(i int) { kernels[i] = s.kernelsAmong(blobs[i]) })
	found := segmentation{kernels: slices.Concat(kernels...), contrast: s.contrast, shortest: s.shortest}
	for i := range blobs {
		if len(kernels[i]) < len(blobs[i]) {
			found.debris++
		}
	}
	return found
}

// kernelsAmong sifts the pieces of one blob. A piece that lies broadly against
// the frame is part of it, or else a kernel that the frame may hide in part.
func (s sieve) kernelsAmong(pieces []piece) []piece {
	const broadContact = 0.7 // of its width; a kernel that only touches the frame has less
	passed := make([]bool, len(pieces))
	framed := make([]int, len(pieces))
	for i, p := range pieces {
		passed[i] = s.passes(p)
	}
	if len(pieces) > 1 {
		for _, c := range contacts(regionsOf(pieces)) {
			for _, pair := range [][2]int{{c.a, c.b}, {c.b, c.a}} {
				own := pair[0]
				other := pair[1]
				if !passed[other] && (pieces[other].hidden > 0 || pieces[other].length > s.typical.length) {
					framed[own] += c.length
				}
			}
		}
	}
	var kernels []piece
	for i, p := range pieces {
		broadly := float64(framed[i]) > broadContact*p.width
		if broadly {
			p.hidden += framed[i]
		}
		if passed[i] && (!broadly || s.isTypical(p)) {
			kernels = append(kernels, p)
		}
	}
	return kernels
}
