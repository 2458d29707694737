package dataset

import (
	"errors"
	"fmt"
	"math"

	"spectrad/internal/train/robust"
	"spectrad/internal/vec"
	"spectrad/models/linear"
	"spectrad/models/split"
)

// Unusual says, by row, why a spectrum deserves a second look. It is for people to judge, so unlike the screen it
// asks for no gap between such rows and the rest, and makes no exception for several that are alike.
func (d *Set) Unusual() (map[int]string, error) {
	found := map[int]string{}
	if d.Specimens() < minToScreen {
		return found, nil
	}
	pretreatments := []Pretreatment{Smoothing(d.NarrowWindow())}
	if d.NarrowWindow() > 0 {
		pretreatments = append(pretreatments, FirstDerivative(d.NarrowWindow()))
		for row, times := range extremeRatios(roughnessOf(d), d.Class) {
			found[row] = fmt.Sprintf("it is %.1f times as rough as is usual, as from noise or a spike", times)
		}
	}
	for _, p := range pretreatments {
		novelties, err := robustNovelty(d, p)
		if errors.Is(err, linear.ErrConstant) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for row, times := range extremeRatios(novelties, d.Class) {
			if found[row] == "" {
				found[row] = fmt.Sprintf("it lies %.1f times as far from the other rows as is usual", times)
			}
		}
	}
	return found, nil
}

// robustNovelty refits on the most ordinary rows, so that unusual ones cannot mask each other.
func robustNovelty(d *Set, p Pretreatment) ([]float64, error) {
	scaled, err := robustlyScaled(d, p)
	if err != nil {
		return nil, err
	}
	novelties, err := heldOutNovelty(scaled, split.Indices(d.Rows()))
	if err != nil {
		return nil, err
	}
	return heldOutNovelty(scaled, coreOf(robust.OverMedian(novelties, d.Class)))
}

// roughnessOf is the root mean square of each row's successive differences.
func roughnessOf(d *Set) []float64 {
	channels := d.Axis.Len()
	roughness := make([]float64, d.Rows())
	for i := range roughness {
		y := d.X.RawRowView(i)[:channels]
		roughness[i] = math.Sqrt(vec.SquaredDistance(y[1:], y[:channels-1]) / float64(channels-1))
	}
	return roughness
}

// extremeRatios returns, by row, the ratios to the median that are robust.ExtremeFactor or more, and have an extreme
// modified z-score on a log scale.
func extremeRatios(figures []float64, classes []int) map[int]float64 {
	ratios := robust.OverMedian(figures, classes)
	logs := make([]float64, len(ratios))
	for i, ratio := range ratios {
		logs[i] = math.Log(max(ratio, math.SmallestNonzeroFloat32))
	}
	fence := robust.Median(logs) + robust.ExtremeZ*robust.MAD(logs, robust.Median)
	extremes := map[int]float64{}
	for i, ratio := range ratios {
		if ratio >= robust.ExtremeFactor && logs[i] > fence {
			extremes[i] = ratio
		}
	}
	return extremes
}
