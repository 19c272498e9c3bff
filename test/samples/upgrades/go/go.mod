module example.com/billing

go 1.22

require github.com/stripe/stripe-go/v81 v81.4.0
