# From the repository's root: docker build -f ops/Dockerfile -t verifyme .
# This file has never been built. docs/worker.md shows how to run it.
FROM python:3.11-slim

COPY requirements/runtime.txt /source/runtime.txt
RUN pip install --no-cache-dir -r /source/runtime.txt

COPY pyproject.toml README.md LICENSE /source/
COPY oracle /source/oracle
RUN pip install --no-cache-dir --no-deps /source \
    && rm -r /source \
    && useradd --uid 1000 --home-dir /data --create-home verifyme

ENV VERIFYME_HOME=/data HF_HOME=/data/models PYTHONUNBUFFERED=1
USER verifyme
WORKDIR /data
VOLUME /data
ENTRYPOINT ["verifyme"]
CMD ["run"]
