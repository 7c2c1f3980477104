# From the top of the checkout: docker build --file deploy/Dockerfile .
FROM python:3.11-slim-trixie AS base

FROM base AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source
COPY requirements.txt requirements-dev.txt ./
RUN pip install --constraint requirements-dev.txt hatchling
RUN python -m venv /opt/tongist && /opt/tongist/bin/pip install --requirement requirements.txt
COPY . .
RUN pip wheel --no-deps --no-build-isolation --wheel-dir dist .
RUN /opt/tongist/bin/pip install --no-index dist/*.whl

FROM base
RUN useradd --uid 10001 --user-group --home-dir /var/lib/tongist --shell /usr/sbin/nologin tongist \
    && install --directory --owner tongist --group tongist --mode 700 /var/lib/tongist
COPY --from=build /opt/tongist /opt/tongist
ENV PATH=/opt/tongist/bin:$PATH PYTHONUNBUFFERED=1 TONGIST_DATA_DIR=/var/lib/tongist
USER 10001:10001
WORKDIR /var/lib/tongist
VOLUME /var/lib/tongist
EXPOSE 8000
CMD ["tongist", "serve", "--host", "0.0.0.0", "--port", "8000"]
