"""A LAN of network namespaces, cut off from this machine's own interfaces. Needs root."""

import itertools
import os
import subprocess
import sys

import pytest

from tests.support.processes import EIGHTS, Running

_lans = itertools.count()


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


class Lan:
    """Host N has the addresses 10.88.0.N and fd88::N, and a data folder of its own."""

    def __init__(self, folder, hosts):
        self._folder = folder
        self._hosts = range(1, hosts + 1)
        self._prefix = f"eights-{os.getpid()}-{next(_lans)}"
        self._switch = self._name("switch")
        self._made = []
        self._processes = []

    def __enter__(self):
        try:
            self._add_namespace(self._switch)
            ip("-n", self._switch, "link", "add", "lan", "type", "bridge", "mcast_snooping", "0")
            ip("-n", self._switch, "link", "set", "lan", "up")
            for host in self._hosts:
                self._add_host(host)
        except (OSError, subprocess.CalledProcessError) as error:
            self.__exit__()
            pytest.skip(f"network namespaces need Linux, root and iproute2: {error}")
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
        for namespace in self._made:
            ip("netns", "delete", namespace)

    def eights(self, host, *arguments, first=""):
        """`first` is Python to run before the command, to fake another system."""
        script = f"{first}\nfrom eights_cli.main import main\nraise SystemExit(main())"
        program = [sys.executable, "-c", script] if first else EIGHTS
        command = ["ip", "netns", "exec", self._name(host), *program, *arguments]
        data = {"EIGHTS_DATA": str(self._folder / str(host))}
        self._processes.append(Running(command, env=os.environ | data))
        return self._processes[-1]

    def ip(self, host, *words):
        ip("-n", self._name(host), *words)

    def add_bridge(self, host, name, address):
        """One that is up and has something plugged in, as a running container's has."""
        self.ip(host, "link", "add", name, "type", "bridge")
        self.ip(host, "link", "add", f"{name}-in", "type", "veth", "peer", f"{name}-out")
        self.ip(host, "link", "set", f"{name}-in", "master", name)
        self.ip(host, "address", "add", f"{address}/24", "dev", name)
        for device in (name, f"{name}-in", f"{name}-out"):
            self.ip(host, "link", "set", device, "up")

    def cut(self, host):
        """Frames vanish at the switch, so neither end is told."""
        ip("-n", self._switch, "link", "set", f"port{host}", "nomaster")

    def heal(self, host):
        ip("-n", self._switch, "link", "set", f"port{host}", "master", "lan")

    def readdress(self, host, number):
        name = self._name(host)
        ip("-n", name, "address", "flush", "dev", "eth0")
        ip("-n", name, "address", "add", f"10.88.0.{number}/24", "dev", "eth0")

    def block_multicast(self, host):
        flood = ("type", "bridge_slave", "mcast_flood", "off")
        ip("-n", self._switch, "link", "set", f"port{host}", *flood)

    def _name(self, host):
        return f"{self._prefix}-{host}"

    def _add_namespace(self, name):
        ip("netns", "add", name)
        self._made.append(name)

    def _add_host(self, host):
        name, port = self._name(host), f"port{host}"
        self._add_namespace(name)
        ip("-n", self._switch, "link", "add", port, "type", "veth", "peer", "eth0", "netns", name)
        ip("-n", self._switch, "link", "set", port, "master", "lan", "up")
        ip("-n", name, "address", "add", f"10.88.0.{host}/24", "dev", "eth0")
        ip("-n", name, "address", "add", f"fd88::{host}/64", "dev", "eth0", "nodad")
        for device in ("lo", "eth0"):
            ip("-n", name, "link", "set", device, "up")
