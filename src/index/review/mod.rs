//! People's decisions: how they are recorded, and what they mean for a query.

mod deciding;
pub(super) mod rulings;
