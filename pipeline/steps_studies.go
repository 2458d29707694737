package pipeline

import (
	"spectrad/models/mahalanobis"
	"spectrad/models/neighbours"
	"spectrad/models/network"
	"spectrad/models/svm"
)

// studySteps returns an empty step of each kind that the studies' learners add.
func studySteps() []Step {
	return []Step{new(svm.Model), new(network.Model), new(neighbours.Model), new(mahalanobis.Model)}
}
