package record

// Consignments
const (
	// NoSuchConsignment means that no consignment has that id.
	NoSuchConsignment Code = "no_such_consignment"
	// ConsignmentExists means that the consignment exists already, with another declaration. Figures: consignment, declared.
	ConsignmentExists Code = "consignment_exists"
	// NameQueried means that the declared name is unknown, and looks like a typing error. Figures: declared, nearest.
	NameQueried Code = "name_queried"
	// ConsignmentClosed means that the consignment must be reopened first. Figures: consignment.
	ConsignmentClosed Code = "consignment_closed"
	// ConsignmentFull means that the consignment has as many pieces or entries as it may. Figures: consignment, pieces, entries.
	ConsignmentFull Code = "consignment_full"
	// AlreadySo means that the consignment is closed or open already, or the piece withdrawn. Figures: consignment, piece.
	AlreadySo Code = "already_so"
	// ScanUnderWay means that a scan for the consignment is running or waiting. Figures: consignment.
	ScanUnderWay Code = "scan_under_way"
	// PieceUnfinished means that a piece is being measured, and must be finished or given up first. Figures: piece.
	PieceUnfinished Code = "piece_unfinished"
	// PieceNameTaken means that another piece has that name. Figures: piece.
	PieceNameTaken Code = "piece_name_taken"
	// EvidenceNotSent means that the station has not lately sent the evidence file that is confirmed.
	EvidenceNotSent Code = "evidence_not_sent"
)

// Opening and closing lots
const (
	// LotStillOpen means that a lot must be closed before another is opened. Figures: lot.
	LotStillOpen Code = "lot_still_open"
	// LotNameTaken means that a lot of that name has been closed before. Figures: lot, date.
	LotNameTaken Code = "lot_name_taken"
	// NoOpenLot means that there is no lot to close. Figures: instrument.
	NoOpenLot Code = "no_open_lot"
	// OtherLotOpen means that the open lot is not the one that was to be closed. Figures: lot, wanted.
	OtherLotOpen Code = "other_lot_open"
	// NoSuchLot means that there is no lot to show: none has that name or, without a name, none is open. Figures: instrument, wanted.
	NoSuchLot Code = "no_such_lot"
	// VarietyNotKnown means that the model has no class of the declared name. Figures: declared, nearest.
	VarietyNotKnown Code = "variety_not_known"
	// VarietyAmbiguous means that the declared name stands for several classes. Figures: declared, labels.
	VarietyAmbiguous Code = "variety_ambiguous"
)

// Correcting and reviewing lots
const (
	// NoSuchTray means that the result is no tray or kernel that counts in the lot, or is too far back in it. Figures: lot, seq.
	NoSuchTray Code = "no_such_tray"
	// LotDetailsDeleted means that the station has kept too little of the lot for that. Figures: lot.
	LotDetailsDeleted Code = "lot_details_deleted"
	// LotHistoryFull means that the lot has been corrected as often as it may. Figures: lot, entries.
	LotHistoryFull Code = "lot_history_full"
	// NothingToReview means that the lot has no purity limit, has a verdict, or has no kernel whose review would tell more. Figures: lot.
	NothingToReview Code = "nothing_to_review"
	// KernelNotOffered means that the kernel is not among those drawn for review. Figures: seq, kernel.
	KernelNotOffered Code = "kernel_not_offered"
)

// Contaminants, and the outlook of an undecided lot
const (
	// ContaminantTooHigh means that the lot has more of one variety than its limit allows. Figures: label, low, high, limit.
	ContaminantTooHigh Code = "contaminant_too_high"
	// ContaminantUncertain means that the interval of one variety holds its limit. Figures: label, low, high, limit.
	ContaminantUncertain Code = "contaminant_uncertain"
	// NearLimit means that the lot is too near a limit for this model to tell, however many kernels are measured.
	NearLimit Code = "near_limit"
	// UnlikeTrained means that the lot's kernels, taken together, are unlike any mixture of the trained varieties.
	UnlikeTrained Code = "unlike_trained"
)

// Labelling and teaching
const (
	// CannotLabel means that the result is no good scan of one spectrum. Its `kind` is `lot`, `tray` or `bad_scan`. Figures: seq, kind.
	CannotLabel Code = "cannot_label"
	// NoLabelledSamples means that no labelled sample matches.
	NoLabelledSamples Code = "no_labelled_samples"
	// SamplesDiffer means that the labelled samples differ `in` their `instrument`, `terms` (unit or quantity) or `axis`. Figures: in.
	SamplesDiffer Code = "samples_differ"
	// LibraryTooLarge means that imported samples would take more than they may. Figures: bytes.
	LibraryTooLarge Code = "library_too_large"
	// ClassesDropped means that the new model would lack classes that the one in use knows. Each needs so many `specimens`.
	// Figures: labels, specimens.
	ClassesDropped Code = "classes_dropped"
	// TrainingRunning means that the station is training already.
	TrainingRunning Code = "training_running"
	// TrainingStopped means that somebody stopped the training.
	TrainingStopped Code = "training_stopped"
	// TrainingFailed means that the training gave no model that the station can use.
	TrainingFailed Code = "training_failed"
)
