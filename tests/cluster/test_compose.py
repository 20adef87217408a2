from deploy.compose import in_containers


def test_a_container_is_given_its_own_folders_and_the_hosts_address():
    settings = {
        "QUOTEDISPATCH_PROMPTS": "my prompts",
        "QUOTEDISPATCH_DUMP_PAYLOADS": "dumps",
        "QUOTEDISPATCH_BASE_URL": "http://localhost:9931/v1",
        "HTTPS_PROXY": "http://user:secret@127.0.0.1:3128",
        "QUOTEDISPATCH_MODEL": "llamacpp:localhost",
    }
    assert in_containers(settings) == {
        "QUOTEDISPATCH_PROMPTS": "/prompts",
        "QUOTEDISPATCH_DUMP_PAYLOADS": "/payloads",
        "QUOTEDISPATCH_BASE_URL": "http://host.docker.internal:9931/v1",
        "HTTPS_PROXY": "http://user:secret@host.docker.internal:3128",
        "QUOTEDISPATCH_MODEL": "llamacpp:localhost",
        "NO_PROXY": "host.docker.internal,127.0.0.1",
    }
