# A class of 100 on JupyterHub's Helm chart. Fill in each CHANGE-ME; docs/hub.md has the steps.
hub:
  activeServerLimit: 110
  concurrentSpawnLimit: 110 # the whole class logs in as a lecture starts
  config:
    JupyterHub:
      authenticator_class: generic-oauth # the chart's own default takes any password
    GenericOAuthenticator:
      login_service: your university account
      client_id: CHANGE-ME
      # client_secret goes in a second values file, kept out of version control.
      oauth_callback_url: https://CHANGE-ME/hub/oauth_callback
      authorize_url: https://CHANGE-ME/authorize
      token_url: https://CHANGE-ME/token
      userdata_url: https://CHANGE-ME/userinfo
      scope: [openid, email]
      username_claim: email
    Authenticator:
      allow_all: false
      allowed_users: [] # the class
      admin_users: []
    Spawner:
      disable_user_config: true

proxy:
  https:
    enabled: true
    hosts: [CHANGE-ME]
    letsencrypt:
      contactEmail: CHANGE-ME

singleuser:
  image:
    name: CHANGE-ME/gpucourse
    tag: "1"
  cmd: [python, -P, /opt/singleuser.py]
  memory:
    guarantee: 1G
    limit: 3G
  cpu:
    guarantee: 0.5
    limit: 2 # also sets the drivers' thread counts
  storage:
    capacity: 2Gi

cull:
  enabled: true
  timeout: 3600
  every: 600

scheduling:
  podPriority:
    enabled: true
  userPlaceholder:
    enabled: true
    replicas: 0 # raise it before a class, so that the nodes are there when the students are
