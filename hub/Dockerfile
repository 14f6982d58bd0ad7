# A student's server on Kubernetes. Build it from a students' copy, so that no layer has a solution:
#
#   ./course export students /tmp/students
#   docker build --build-context hub=hub -f hub/Dockerfile -t REGISTRY/gpucourse:1 /tmp/students
FROM mambaorg/micromamba:2
USER root
COPY . /opt/gpucourse
COPY --from=hub singleuser.py /opt/singleuser.py
# The launcher builds the environment, which has JupyterHub in it.
RUN test ! -e /opt/gpucourse/tests \
    && /opt/gpucourse/course rebuild \
    && micromamba clean --all --yes \
    && useradd --uid 1000 --home-dir /home/jovyan --create-home student
ENV PATH=/opt/gpucourse/.course-env/bin:$PATH HOME=/home/jovyan SHELL=/bin/bash
USER 1000
WORKDIR /home/jovyan
ENTRYPOINT []
CMD ["python", "-P", "/opt/singleuser.py"]
