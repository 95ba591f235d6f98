#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| termbridge_fuzz::import(&["a.po"], bytes));
