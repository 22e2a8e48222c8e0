FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY migrations migrations
COPY server server
RUN python -m venv /opt/rushdeck \
    && /opt/rushdeck/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home rushdeck && install -d -o rushdeck /data
COPY --from=build /opt/rushdeck /opt/rushdeck
ENV PATH=/opt/rushdeck/bin:$PATH \
    RUSHDECK_HOST=0.0.0.0 \
    RUSHDECK_PORT=8000
USER 10001
# The default database is rushdeck.db in the working folder.
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['RUSHDECK_PORT'])); c.request('GET', '/readyz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["rushdeck"]
CMD ["serve"]
