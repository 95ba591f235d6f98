//! The real server, asked over its socket.

mod client;
mod durability;
mod guards;
mod history;
mod load;
mod production;
mod routes;
mod workbench;
