// Package servers tests the built binary against PostgreSQL, Consul, Azurite, fake-gcs-server and moto.
// Its tests have the build tag "servers". `make test-servers` installs the servers and runs them.
package servers
