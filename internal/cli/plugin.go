package cli

import (
	"context"
	"errors"
)

func (c *command) installPlugin(context.Context) error { return errors.ErrUnsupported }
