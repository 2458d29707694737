package printout

// Seal ties a page to its evidence, and says which names the answers were chosen from. The template "seal" prints it.
type Seal struct {
	// Files each hold the record as the page has it. There are several if an upgrade or a loss of frames came between them.
	Files []EvidenceFile
	// Problem says why there is no file, and Signer which key would sign one.
	Problem, Signer string
	Libraries       []Library
}

// EvidenceFile identifies a signed file.
type EvidenceFile struct {
	SHA256 string `json:"sha256"`
	// Signer is the key's fingerprint.
	Signer     string `json:"signer"`
	Incomplete bool   `json:"incomplete,omitempty"`
}

// Library is the classes that a model knows. They are nil if the model is gone.
type Library struct {
	Model   string
	Classes []string
}

var sealWords = Words{
	"evidence":      {"Evidence", "证据"},
	"evidence file": {"Evidence file", "证据文件"},
	"no evidence":   {"There is none", "无"},
	"incomplete":    {"incomplete", "不完整"},
	"key":           {"Key that signs its evidence", "证据签名密钥"},
	"library":       {"The %d classes that model %.12s knows", "模型 %.12[2]s 已知的 %[1]d 个类别"},
	"library gone":  {"The station no longer has model %.12s, and cannot list its classes.", "检测站已无模型 %.12s，无法列出其类别。"},
}
