package web

import "testing"

func TestEachPartitionOfAWSHasItsDomain(t *testing.T) {
	for region, domain := range map[string]string{
		"us-east-1": "amazonaws.com", "us-gov-west-1": "amazonaws.com", "cn-north-1": "amazonaws.com.cn",
		"eusc-de-east-1": "amazonaws.eu", "us-iso-east-1": "c2s.ic.gov", "eu-isoe-west-1": "cloud.adc-e.uk",
	} {
		if got, want := AWSEndpoint("ec2", region), "https://ec2."+region+"."+domain; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
