# From the root of tracemine's source, with a folder that holds the suite and the harnesses:
#   docker build -f examples/kubernetes/Dockerfile --build-context evals=examples -t IMAGE .
FROM debian:bookworm-slim AS package
COPY . /source
RUN /source/dev package

FROM debian:bookworm-slim
COPY --from=package /source/build/tracemine_*.deb /tmp/
# Add your agent and the cases' toolchains here. The sandbox shows what is under /usr.
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/tracemine_*.deb \
        bubblewrap ca-certificates git \
        gcc libc6-dev make python3 \
    && rm -rf /var/lib/apt/lists/* /tmp/tracemine_*.deb \
    && useradd --uid 1000 --create-home tracemine
COPY examples/shards/ /opt/shards/
COPY --from=evals --chown=1000:1000 . /evals
WORKDIR /evals
USER 1000:1000
