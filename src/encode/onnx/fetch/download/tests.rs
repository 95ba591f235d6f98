use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use super::*;

const FILE: Pin = Pin {
    name: "letters",
    size: 3,
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
};

/// Answers one request with each `(status, stated length, body)`, and returns the ranges asked for.
fn serve(replies: &'static [(u16, usize, &str)]) -> (String, JoinHandle<Vec<Option<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/letters", listener.local_addr().unwrap());
    let answer = move |&(status, length, body): &(u16, usize, &str)| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let close = "Connection: close";
        write!(stream, "HTTP/1.1 {status} -\r\n{close}\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        head.iter().find_map(|line| Some(line.strip_prefix("range: ")?.to_owned()))
    };
    (url, thread::spawn(move || replies.iter().map(answer).collect()))
}

/// What the file holds afterwards, and the ranges that were asked for.
fn download(
    part: &str,
    replies: &'static [(u16, usize, &str)],
) -> (Result<String>, Vec<Option<String>>) {
    let (folder, (url, server)) = (tempfile::tempdir().unwrap(), serve(replies));
    let target = folder.path().join(FILE.name);
    fs::write(&target, part).unwrap();
    let outcome =
        Client::new("NO_MIRROR", &url).download(&url, &FILE, &target, &Reporter::default());
    (outcome.map(|()| fs::read_to_string(target).unwrap()), server.join().unwrap())
}

#[test]
fn a_cut_download_goes_on_where_it_stopped() {
    let (contents, ranges) = download("", &[(200, 3, "a"), (206, 2, "bc")]);
    assert_eq!((contents.unwrap(), ranges), ("abc".into(), vec![None, Some("bytes=1-".into())]));
}

#[test]
fn it_starts_again_if_the_server_ignores_the_range_or_the_part_was_bad() {
    assert_eq!(download("a", &[(200, 3, "abc")]).0.unwrap(), "abc");
    assert_eq!(download("x", &[(206, 2, "bc"), (200, 3, "abc")]).0.unwrap(), "abc");
}

#[test]
fn other_contents_and_a_missing_file_are_errors() {
    for (replies, cause) in [(&[(200, 3, "xyz")], "SHA-256"), (&[(404, 0, "")], "404")] {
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
