use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use super::*;
use crate::encode::onnx::fetch::hub;
use crate::encode::onnx::fetch::pins::PinnedModel;

const FILE: Pin = Pin {
    name: "letters",
    size: 3,
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
};

/// A status, perhaps with header lines after it, the stated length, and the body.
type Reply = (&'static str, usize, &'static str);

/// Answers one request with each reply, and returns the requests' heads.
fn serve(replies: &'static [Reply]) -> (Downloader, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client =
        Downloader::new("NO_MIRROR", &format!("http://{}", listener.local_addr().unwrap()));
    let answer = move |(status, length, body): &Reply| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let close = "Connection: close";
        write!(stream, "HTTP/1.1 {status}\r\n{close}\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        head.join("\n")
    };
    (client, thread::spawn(move || replies.iter().map(answer).collect()))
}

/// What the file holds afterwards, and the requests.
fn download(part: &str, replies: &'static [Reply]) -> (Result<String>, Vec<String>) {
    let (folder, (mut client, server)) = (tempfile::tempdir().unwrap(), serve(replies));
    let target = folder.path().join(FILE.name);
    fs::write(&target, part).unwrap();
    client.token = Some("secret".to_owned());
    let outcome =
        client.download(&format!("{}/letters", client.base), &FILE, &target, &Reporter::default());
    (outcome.map(|()| fs::read_to_string(target).unwrap()), server.join().unwrap())
}

const WHOLE: Reply = ("200 OK", 3, "abc");

#[test]
fn a_cut_download_goes_on_where_it_stopped() {
    let (contents, requests) = download("", &[("200 OK", 3, "a"), ("206 Part", 2, "bc")]);
    assert_eq!(contents.unwrap(), "abc");
    assert!(!requests[0].contains("range") && requests[1].contains("range: bytes=1-"));
}

#[test]
fn it_starts_again_if_the_server_ignores_the_range_or_the_part_was_bad() {
    assert_eq!(download("a", &[WHOLE]).0.unwrap(), "abc");
    assert_eq!(download("x", &[("206 Part", 2, "bc"), WHOLE]).0.unwrap(), "abc");
}

#[test]
fn a_busy_server_is_asked_again() {
    let replies = &[
        ("429 Many\r\nRateLimit: \"resolvers\";r=0;t=0", 0, ""),
        ("503 Busy\r\nRetry-After: 0", 0, ""),
        WHOLE,
    ];
    assert_eq!(download("", replies).0.unwrap(), "abc");
}

#[test]
fn the_token_does_not_follow_a_redirect() {
    let (contents, requests) = download("", &[("302 Found\r\nLocation: /store", 0, ""), WHOLE]);
    assert_eq!(contents.unwrap(), "abc");
    assert!(requests[0].contains("Bearer secret") && !requests[1].contains("secret"));
}

#[test]
fn the_pinned_commit_is_fetched_unless_the_mirror_lacks_it() {
    for (replies, revision) in [(&[WHOLE, WHOLE], "c0ffee"), (&[("404 No", 0, ""), WHOLE], "main")]
    {
        let (folder, (client, server)) = (tempfile::tempdir().unwrap(), serve(replies));
        let checkpoint = PinnedModel { commit: "c0ffee", files: &[FILE] };
        hub::download(&client, "a/b", &checkpoint, folder.path(), &Reporter::default()).unwrap();
        let wanted = format!("GET /a/b/resolve/{revision}/letters ");
        assert!(server.join().unwrap()[1].starts_with(&wanted));
    }
}

#[test]
fn other_contents_a_missing_file_and_a_long_wait_are_errors() {
    for (replies, cause) in [
        (&[("200 OK", 3, "xyz")], "SHA-256"),
        (&[("404 No", 0, "")], "404"),
        (&[("429 Many\r\nRetry-After: 86400", 0, "")], "429"),
    ] {
        let error = download("", replies).0.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Download);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_mirrors_password_is_not_shown() {
    assert_eq!(
        without_password("https://me:secret@mirror.example/a@b"),
        "https://mirror.example/a@b"
    );
}
