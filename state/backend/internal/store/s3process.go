package store

import (
	"context"
	"os/exec"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"

	"tf-inventory/state/backend/internal/child"
)

// credentialProcess runs a profile's credential_process in place of the SDK. The SDK's cache hides the end of the
// context from its providers, so the program would outlive a read that was cancelled or timed out.
type credentialProcess struct {
	pool    *s3Clients
	command string
}

// findCommand takes the command from the profile, or from the one whose credentials assume the profile's role.
func (p *credentialProcess) findCommand(cfg aws.Config) {
	for _, source := range cfg.ConfigSources {
		if shared, ok := source.(config.SharedConfig); ok {
			profile := &shared
			for profile.Source != nil {
				profile = profile.Source
			}
			p.command = profile.CredentialProcess
		}
	}
}

// insteadOf returns any other kind of provider as it is.
func (p *credentialProcess) insteadOf(provider aws.CredentialsProvider) aws.CredentialsProvider {
	if p.command == "" || !aws.IsCredentialsProvider(provider, &processcreds.Provider{}) {
		return provider
	}
	return aws.NewCredentialsCache(p)
}

// Retrieve implements [aws.CredentialsProvider].
func (p *credentialProcess) Retrieve(context.Context) (aws.Credentials, error) {
	p.pool.programs.RLock()
	defer p.pool.programs.RUnlock()
	return processcreds.NewProviderCommand(p).Retrieve(p.pool.ctx)
}

// NewCommand implements [processcreds.NewCommandBuilder].
func (p *credentialProcess) NewCommand(ctx context.Context) (*exec.Cmd, error) {
	cmd, err := processcreds.DefaultNewCommandBuilder{Args: []string{p.command}}.NewCommand(ctx)
	if err == nil {
		child.StopOnCancel(cmd)
	}
	return cmd, err
}
