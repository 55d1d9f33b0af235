# The peers of `make bench` and `make records`. What they share with ../environment.yml has the same version there.
name: tastenet-peers
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pandas=3.0.6
  - numpy=2.5.4
  - scipy=1.18.1
  - pyarrow=25.0.0
  - scikit-learn=1.9.1
  - matplotlib-base=3.11.2
  - pytorch-cpu=2.13.0  # for LensKit; pip would fetch a CUDA build
  - pip=26.2.1
  - pip:
      - lenskit==2026.4.0
      - scikit-surprise==1.1.5
      - myfm==0.5.0
      - pyagrum==3.3.1
      - mlxtend==0.25.0
      - pgmpy==1.1.2
      - cmfrec==3.5.1.post14  # built from source, so it needs a C compiler
      - implicit==0.7.3
