// Command floor only reads a file and validates its JSON, which is the least that any reader of a state must do.
package main

import (
	"log"
	"os"

	"github.com/tidwall/gjson"
)

func main() {
	data, err := os.ReadFile(os.Args[1])
	if err != nil || !gjson.ValidBytes(data) {
		log.Fatal("the file is no valid JSON: ", err)
	}
}
