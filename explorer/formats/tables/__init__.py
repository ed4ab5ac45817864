"""Tables of any format. Each reader gives a `TableFile`; what the columns mean is decided once, for all of them."""
