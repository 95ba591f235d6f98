//! The hashes by which records replace each other.

use serde::Serialize;
use sha2::{Digest, Sha256};

/// Records with one identity replace each other. At 128 bits, collisions need no handling.
pub(crate) type Identity = [u8; 16];

pub(crate) fn digest(parts: impl Serialize) -> Identity {
    let json = serde_json::to_vec(&parts).expect("strings always serialise");
    let hash = Sha256::digest(json);
    std::array::from_fn(|n| hash[n])
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A short form for people, which is an XML id too.
pub(crate) fn handle(identity: Identity) -> String {
    format!("tb{}", hexadecimal(&identity[..7]))
}
