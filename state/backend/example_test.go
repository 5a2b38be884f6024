package backend_test

import (
	"context"
	"fmt"
	"log"

	"tf-inventory/state/backend"
)

func Example() {
	sources := []backend.Source{{ProjectPath: "testdata/shop", Workspace: "*"}}
	snapshots, err := backend.Read(context.Background(), sources, backend.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, snapshot := range snapshots {
		fmt.Println(snapshot.Name, snapshot.Location, snapshot.State.Serial)
	}
	// Output:
	// shop testdata/shop/terraform.tfstate 3
	// shop_staging testdata/shop/terraform.tfstate.d/staging/terraform.tfstate 7
}
