package detector

import "errors"

// CheckWidth refuses counts in which every second value is zero and no other
// is. That is the first half of a frame whose values are twice as wide as
// expected, which a length check misses when the second half comes later.
func CheckWidth(counts []float64) error {
	var zeros [2]int
	for i, v := range counts {
		if v == 0 {
			zeros[i%2]++
		}
	}
	if min(zeros[0], zeros[1]) == 0 && max(zeros[0], zeros[1]) >= max(len(counts)/2, 1) {
		return errors.New("every second value of the frame is zero, so this model's pixels are wider than the driver expects")
	}
	return nil
}
