FROM python:3.11.13-slim-bookworm AS build
ARG EXTRAS=services,ocr
WORKDIR /source
COPY . .
RUN python -m venv /opt/quotedispatch \
    && /opt/quotedispatch/bin/pip install --no-cache-dir --constraint requirements.lock ".[${EXTRAS}]"

FROM python:3.11.13-slim-bookworm
RUN useradd --uid 10001 --no-create-home quotedispatch && install -d -o 10001 /payloads
COPY --from=build /opt/quotedispatch /opt/quotedispatch
USER 10001
# The gateway and the other services answer /health on the same port.
ENV PATH=/opt/quotedispatch/bin:$PATH \
    QUOTEDISPATCH_HOST=0.0.0.0 QUOTEDISPATCH_PORT=8470 \
    QUOTEDISPATCH_HEALTH_HOST=0.0.0.0 QUOTEDISPATCH_HEALTH_PORT=8470
EXPOSE 8470
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8470/health')"]
ENTRYPOINT ["quotedispatch"]
CMD ["--help"]
