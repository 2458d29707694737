package store

// ImportedSamples are keyed by the instrument and a digest of the spectrum.
var ImportedSamples = noteRow(Kind{
	Prefix: "library/", Holds: "The samples of imported libraries", Owner: "internal/workflow/teach/labels",
	Retention: "Until replaced; up to a quarter of the budget", Rescue: Copied,
	Cause: Cause{"imported libraries", "import a smaller one with `spectrad library import --replace`"},
})
