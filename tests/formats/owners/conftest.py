# SPDX-License-Identifier: Apache-2.0
"""A local Spark, which listens on the loopback address alone."""

import os

import pytest
from pyspark.sql import SparkSession
from spark_files import in_zone


@pytest.fixture(scope="session")
def session(tmp_path_factory):
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1")
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.codegen.wholeStage": False,  # Thousands of small queries run sooner without it.
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    started = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    started.sparkContext.setLogLevel("OFF")
    yield started
    started.stop()


@pytest.fixture
def zone():
    """A test that names others in its parameters gets Spark in those."""
    return "UTC"


@pytest.fixture
def spark(session, zone):
    return in_zone(session, zone)
