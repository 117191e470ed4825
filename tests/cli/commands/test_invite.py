"""`eights serve --web` and `eights invite`."""

import datetime
import ipaddress
import socket
import ssl
import subprocess
import sys
from http.client import HTTPSConnection

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.pages import ServedPage, socket_page
from tests.support.processes import eights

SERVE = ("serve", "--host", "127.0.0.1", "--port", 0)


async def test_the_key_outlasts_a_restart_until_the_host_replaces_it(data):
    with ServedPage(data) as first:
        assert "plain HTTP" in first.output
        assert "█" in first.output
    with ServedPage(data, "--password", "hearts") as second:
        assert second.key == first.key
        assert sys.platform == "win32" or (data / "invitation.json").stat().st_mode & 0o77 == 0
        async with socket_page(second) as page:
            await page.until("table")
            new_key = eights("invite", "--new").stdout.split("/#")[1].strip()
            assert (await page.next("refused"))["code"] == "wrong_key"
        async with socket_page(second, key=new_key) as page:
            await page.until("table")
            second.process.terminate()
            second.wait()
    for secret in (first.key, new_key, "█", "Traceback"):
        assert secret not in second.output


def test_with_a_certificate_the_page_is_served_over_https(data, tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=cards"), datetime.timedelta(1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (tmp_path / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    options = ("--web-cert", "cert.pem", "--web-key", "key.pem", "--web-name", "cards.example")
    with ServedPage(data, *options) as served:
        assert "over HTTPS" in served.output
        assert served.origin == f"https://cards.example:{served.web_port}"
        trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trust.load_verify_locations("cert.pem")
        browser = HTTPSConnection("127.0.0.1", served.web_port, context=trust)
        browser.request("GET", "/")
        assert b"Crazy Eights" in browser.getresponse().read()
    assert "private key" in eights(*SERVE, "--web", 0, "--web-cert", "cert.pem").stderr


def test_a_web_port_that_is_in_use_names_its_own_option():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --web" in eights(*SERVE, "--web", taken.getsockname()[1]).stderr


def test_invite_says_how_to_get_a_first_link():
    assert "eights serve --web" in eights("invite").stderr


def test_serve_imports_nothing_of_the_page_until_it_is_asked_for():
    code = "import sys, eights_cli.commands.serve; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "eights_server" in modules
    assert not {"eights_web", "websockets", "segno"} & set(modules)
