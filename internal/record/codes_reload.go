package record

// Changes to a running station's files
const (
	// ModelFileChanged means that a configured model's file is no longer the one that the station loaded. Figures: file, model.
	ModelFileChanged Code = "model_file_changed"
	// ReloadFailed means that the configuration was not reloaded, and the earlier one stays in force.
	ReloadFailed Code = "reload_failed"
	// Reloading means that the station was reloading its configuration, and has not begun the command. It may be given again.
	Reloading Code = "reloading"
)
