//! An index behind HTTP, with a page to review in.

mod http;
mod options;
mod page;
mod routes;
mod server;
mod wire;
mod work;

pub use options::ServerOptions;
pub use server::Server;
