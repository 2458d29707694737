package pipeline

// studySteps returns an empty step of each kind that the studies' learners add.
func studySteps() []Step { return nil }
