package backend

import (
	"context"
	"errors"
	"fmt"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/store"
)

var errPlainState = errors.New("the state is not encrypted, and the encryption settings allow no plain state\n" +
	"OpenTofu refuses it too; if it is yours, add a fallback to an `unencrypted` method and leave `enforced` out")

// encryptionProject returns the zero project if there is none to load, since TF_ENCRYPTION may be enough.
func (t *target) encryptionProject() *project.Project {
	proj, err := project.Load(t.projectDir, t.binary)
	if err != nil {
		return &project.Project{}
	}
	return proj
}

// decrypt tries the passphrases that the project and the environment hold, and then OpenTofu itself.
func (r *reader) decrypt(ctx context.Context, t *target, data []byte) (*state.State, error) {
	encryption, err := t.encryptionProject().Encryption()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", state.ErrEncrypted, err)
	}
	parsed, err := store.Interruptible(ctx, func() (*state.State, error) {
		return state.Parse(data, state.Options{MaxSize: r.MaxSize, Keys: encryption.Keys})
	})
	lacksKey := errors.Is(err, state.ErrEncrypted) || errors.Is(err, state.ErrWrongKey)
	if !lacksKey || !encryption.NeedsTofu {
		return parsed, err
	}
	if t.openViaPull != nil {
		plain, pullErr := r.pullDecrypted(ctx, t)
		if pullErr == nil {
			return state.Parse(plain, state.Options{MaxSize: r.MaxSize})
		}
		err = fmt.Errorf("%w with a key that only OpenTofu can get: %w", state.ErrEncrypted, pullErr)
	}
	if encryption.Unknown != "" && ctx.Err() == nil {
		err = fmt.Errorf("%w, and its passphrase cannot be worked out: %s\n"+
			"set that, or TF_ENCRYPTION, or pipe `tofu state pull` in", state.ErrEncrypted, encryption.Unknown)
	}
	return nil, err
}

func (r *reader) pullDecrypted(ctx context.Context, t *target) ([]byte, error) {
	viaPull, err := t.openViaPull(ctx)
	if err != nil {
		return nil, err
	}
	object, err := viaPull.Object(t.workspace)
	if err != nil {
		return nil, err
	}
	return object.Fetch(ctx, r.MaxSize)
}
