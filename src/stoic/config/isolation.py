from stoic.tools.isolation.policy import isolation_options as isolation_options
