package cli

import (
	"context"
	"errors"
)

func (c *command) ssh(context.Context) error { return errors.ErrUnsupported }
