"""Hadoop's own daemons on loopback, in the version that Spark is built with."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from cluster.servers import (
    ENVIRONMENT,
    LOOPBACK,
    QUICK_JVM,
    ROOT,
    SPARK,
    free_port,
    hadoop_version,
    server,
)

_HDFS, _YARN = "org.apache.hadoop.hdfs.server", "org.apache.hadoop.yarn.server"
_BOUNCY_CASTLE = ",".join(
    f"org.bouncycastle:{name}-jdk18on:1.82" for name in ("bcprov", "bcutil", "bcpkix")
)
_ADDRESSES = {
    "dfs.namenode": "rpc-address http-address",
    "dfs.datanode": "address ipc.address http.address",
    "yarn.resourcemanager": "address scheduler.address resource-tracker.address admin.address "
    "webapp.address",
    "yarn.nodemanager": "address localizer.address webapp.address",
}


def _server_jars():
    """Spark brings Hadoop's client. One jar adds the servers, and YARN's need Bouncy Castle."""
    version = hadoop_version()
    folder = ROOT / f"build/hadoop-{version}"
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            script, jars = Path(scratch, "nothing.py"), Path(scratch, "jars")
            script.touch()
            packages = f"org.apache.hadoop:hadoop-client-minicluster:{version},{_BOUNCY_CASTLE}"
            command = [SPARK / "bin/spark-submit", "--master", "local", "--packages", packages]
            command += ["--conf", f"spark.jars.ivy={scratch}", script]
            subprocess.run(command, env=ENVIRONMENT, check=True)
            for jar in list(jars.iterdir()):
                if not ("minicluster" in jar.name or "bouncycastle" in jar.name):
                    jar.unlink()
            jars.rename(folder)
    return folder / "*"


class Hadoop:
    """One machine, whose default file system is HDFS."""

    def __init__(self, folder):
        self._folder, self._conf = folder, folder / "conf"
        self._ports = {
            f"{daemon}.{name}": free_port()
            for daemon, names in _ADDRESSES.items()
            for name in names.split()
        }
        self.uri = f"hdfs://localhost:{self._ports['dfs.namenode.rpc-address']}"
        self.environment = ENVIRONMENT | {"HADOOP_CONF_DIR": str(self._conf)}
        self._configure()

    def _configure(self):
        settings = {key: f"{LOOPBACK}:{port}" for key, port in self._ports.items()} | {
            "fs.defaultFS": self.uri,
            "hadoop.tmp.dir": self._folder / "data",
            "dfs.replication": 1,
            "dfs.datanode.hostname": LOOPBACK,
            "yarn.nodemanager.hostname": LOOPBACK,
            "yarn.resourcemanager.hostname": LOOPBACK,
            "yarn.nodemanager.log-dirs": self._folder / "containers",
            "yarn.nodemanager.vmem-check-enabled": "false",
            "yarn.nodemanager.disk-health-checker.enable": "false",
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": 100,
        }
        self._conf.mkdir()
        for name, prefixes in {
            "core-site": ("fs.", "hadoop."),
            "hdfs-site": "dfs.",
            "yarn-site": "yarn.",
        }.items():
            root = ElementTree.Element("configuration")
            for key in (key for key in settings if key.startswith(prefixes)):
                ElementTree.SubElement(root, "property", name=key, value=str(settings[key]))
            ElementTree.ElementTree(root).write(self._conf / f"{name}.xml")

    def _java(self, main):
        path = os.pathsep.join(map(str, [self._conf, _server_jars(), SPARK / "jars/*"]))
        opens = "--add-opens=java.base/java.lang=ALL-UNNAMED"  # for the Guice of YARN's web pages
        return "java", "-Xmx384m", QUICK_JVM, opens, "-cp", path, main

    def _run(self, main, *arguments):
        command = [*self._java(main), *map(str, arguments)]
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr[-5000:]
        return result.stdout

    def _daemon(self, main, address):
        log = self._folder / f"{main.rpartition('.')[2]}.log"
        return server(self._ports[address], *self._java(main), log=log)

    def shell(self, *arguments):
        """As `hadoop fs`."""
        return self._run("org.apache.hadoop.fs.FsShell", *arguments)

    @contextmanager
    def hdfs(self):
        self._run(f"{_HDFS}.namenode.NameNode", "-format")
        with (
            self._daemon(f"{_HDFS}.namenode.NameNode", "dfs.namenode.rpc-address"),
            self._daemon(f"{_HDFS}.datanode.DataNode", "dfs.datanode.ipc.address"),
        ):
            yield

    @contextmanager
    def yarn(self):
        with (
            self._daemon(
                f"{_YARN}.resourcemanager.ResourceManager", "yarn.resourcemanager.address"
            ),
            self._daemon(f"{_YARN}.nodemanager.NodeManager", "yarn.nodemanager.address") as node,
        ):
            try:
                yield
            finally:  # containers leave their process group, so only their manager can end them
                node.terminate()
                node.wait(60)
