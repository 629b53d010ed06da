package mediatools

import "github.com/go-json-experiment/json"

// answerBytes keeps an answer under 10 KB, with room for what redaction and the text form add.
const answerBytes = 9500

func encodedSize(value any) int {
	encoded, _ := json.Marshal(value) // Answers hold only plain values.
	return len(encoded)
}

func tooLong(answer any) bool { return encodedSize(answer) > answerBytes }
