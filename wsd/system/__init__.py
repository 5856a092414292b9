"""What the package runs on: file systems, and the Spark session with its JVM."""
