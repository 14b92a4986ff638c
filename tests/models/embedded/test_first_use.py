"""Downloading and converting a model, against a hub on loopback that serves a tiny T5."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from ruleout.models.embedded.store import converted_model

WIDTH, VOCABULARY = 8, 32128


def tiny_t5(tokenizer):
    shapes = {"shared": (VOCABULARY, WIDTH), "lm_head": (VOCABULARY, WIDTH)}
    for stack, attentions in (("encoder", ["SelfAttention"]), ("decoder", ["SelfAttention", "EncDecAttention"])):
        layer = f"{stack}.block.0.layer"
        shapes[f"{stack}.final_layer_norm"] = (WIDTH,)
        shapes[f"{layer}.0.SelfAttention.relative_attention_bias"] = (32, 2)
        for place, kind in enumerate([*attentions, "DenseReluDense"]):
            shapes[f"{layer}.{place}.layer_norm"] = (WIDTH,)
            names = "qkvo" if kind in attentions else ["wi_0", "wi_1", "wo"]
            shapes |= {f"{layer}.{place}.{kind}.{name}": (WIDTH, WIDTH) for name in names}
    random = np.random.default_rng(0)
    config = {"model_type": "t5", "feed_forward_proj": "gated-gelu", "num_layers": 1, "num_decoder_layers": 1}
    config |= {"num_heads": 2, "vocab_size": VOCABULARY, "decoder_start_token_id": 0, "layer_norm_epsilon": 1e-6}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": tokenizer,
        "model.safetensors": save({f"{name}.weight": random.random(shape, "f") for name, shape in shapes.items()}),
    }


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        body = self.server.files.get(self.path.removeprefix("/tiny/t5/resolve/main/"))
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", f'"{len(body or b"")}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body or b""

    def do_GET(self):
        body = self.do_HEAD()
        if self.path.endswith(".safetensors"):
            self.server.downloads += 1
            self.wfile.write(body[:1000])
            self.server.midway.set()
            self.server.go_on.wait(60)
            body = body[1000:]
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(small_model):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files = tiny_t5((converted_model(small_model.removeprefix("local:")) / "tokenizer.json").read_bytes())
    server.downloads, server.midway, server.go_on = 0, threading.Event(), threading.Event()
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.go_on.set()
    server.shutdown()


@pytest.fixture
def ask(hub, tmp_path):
    def start(model="local:tiny/t5"):
        environment = {"RULEOUT_CACHE": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        command = [sys.executable, "-m", "ruleout", "ask", "Where?", "-o", "Oslo", "-o", "Lima", "--strategy", "direct"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*command, "--model", model], env=os.environ | environment, **pipes)

    return start


def test_two_processes_that_start_together_download_once(hub, ask, tmp_path):
    first = ask()
    assert hub.midway.wait(60)
    second = ask()
    assert "Waiting for another process" in second.stderr.readline()
    hub.go_on.set()

    assert "Downloading tiny/t5 (4 MB)" in first.communicate()[1]
    assert "Answer:" in second.communicate()[0]
    assert (first.returncode, second.returncode, hub.downloads) == (0, 0, 1)
    assert not list(tmp_path.rglob("*.safetensors"))


def test_a_killed_download_is_made_good_by_the_next_run(hub, ask):
    killed = ask()
    assert hub.midway.wait(60)
    killed.kill()
    killed.communicate()
    hub.go_on.set()

    assert "Answer:" in ask().communicate()[0]


def test_a_model_that_cannot_be_downloaded_is_one_line(ask):
    run = ask("local:tiny/missing")
    (line,) = run.communicate()[1].splitlines()

    assert run.returncode == 2
    assert line.startswith("ruleout: Cannot download the model tiny/missing")


def test_a_model_folder_works_and_a_damaged_one_is_named(hub, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEOUT_CACHE", str(tmp_path / "cache"))
    for folder, size in (("whole", None), ("damaged", 5000)):
        (tmp_path / folder).mkdir()
        for name, body in hub.files.items():
            (tmp_path / folder / name).write_bytes(body[:size])
    question = ["ask", "Where?", "-o", "Oslo", "-o", "Lima", "--strategy", "direct", "--model"]

    assert cli(*question, f"local:{tmp_path / 'whole'}")[0] == 0
    status, _, errors = cli(*question, f"local:{tmp_path / 'damaged'}")
    assert (status, "damaged" in errors) == (2, True)
