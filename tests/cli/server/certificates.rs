//! Private certificates, for `ojudge submit` and for the database.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::*;

/// The flags that the advice gives.
const NOT_AN_AUTHORITY: &str = "-addext basicConstraints=critical,CA:FALSE";

/// Makes `cert.pem`, and answers one connection with it. Returns the port, and the thread.
fn serve_once(dir: &TestDir, flags: &str, as_postgres: bool) -> (u16, thread::JoinHandle<()>) {
    dir.shell(&format!(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
         -keyout key.pem -out cert.pem -addext subjectAltName=IP:127.0.0.1 {flags}"
    ))
    .assert_exit(0);
    let certificate = CertificateDer::from_pem_file(dir.path("cert.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(dir.path("key.pem")).unwrap();
    #[allow(deprecated, reason = "it is the provider that ojudge has")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let serving = thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        if as_postgres {
            // The client asks for TLS, and the server agrees.
            socket.read_exact(&mut [0; 8]).unwrap();
            socket.write_all(b"S").unwrap();
        }
        let mut stream = StreamOwned::new(ServerConnection::new(config).unwrap(), socket);
        let body = r#"{"error": "the request arrived"}"#;
        // These fail if the client refuses the certificate.
        _ = stream.read(&mut [0; 1]);
        _ = write!(stream, "HTTP/1.1 400 Bad\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        _ = stream.read_to_end(&mut Vec::new());
    });
    (port, serving)
}

#[test]
fn submit_trusts_a_private_certificate_only_if_ssl_cert_file_names_it() {
    needs!("openssl");
    let dir = TestDir::new();
    dir.write("a.py", "pass");
    let submit = |port: u16, file: &str| {
        let mut command = dir.ojudge_command("submit p a.py");
        command.env("OJUDGE_SERVER", format!("https://127.0.0.1:{port}"));
        command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
        capture(command.env("OJUDGE_TOKEN", "token").env("SSL_CERT_FILE", file))
    };
    for (flags, file, code, message) in [
        (NOT_AN_AUTHORITY, "cert.pem", 2, "the request arrived"),
        (NOT_AN_AUTHORITY, "", 3, "name its PEM file in SSL_CERT_FILE"),
        ("", "cert.pem", 3, NOT_AN_AUTHORITY),
    ] {
        let (port, serving) = serve_once(&dir, flags, false);
        submit(port, file).assert_exit(code).assert_prints(message);
        serving.join().unwrap();
    }
    let unused = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = unused.local_addr().unwrap().port();
    submit(port, "gone.pem").assert_exit(2).assert_prints("cannot read gone.pem");
    submit(port, "key.pem").assert_exit(2).assert_prints("holds no certificate");
}

#[test]
fn a_refused_certificate_of_the_database_is_explained() {
    needs!("openssl");
    let dir = TestDir::new();
    for (flags, parameter, code, message) in [
        (NOT_AN_AUTHORITY, "&sslrootcert=gone.pem", 2, "cannot read gone.pem, which sslrootcert"),
        (NOT_AN_AUTHORITY, "", 3, "name its PEM file in the URL's sslrootcert"),
        ("", "&sslrootcert=cert.pem", 3, NOT_AN_AUTHORITY),
    ] {
        let (port, serving) = serve_once(&dir, flags, true);
        let url = format!("postgres://ojudge@127.0.0.1:{port}/x?sslmode=verify-full{parameter}");
        capture(dir.ojudge_command("worker").env("OJUDGE_DATABASE", url))
            .assert_exit(code)
            .assert_prints(message);
        serving.join().unwrap();
    }
}
