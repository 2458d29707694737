//go:build !amd64

package vec

func logVectorPart(_, _ []float64, _ float64) int { return 0 }
