def test_a_seated_player_is_mailed_by_the_real_workers(installation, mail_server):
    installation.environment |= mail_server.variables(installation.url)
    installation.start()
    token = installation.command("adduser", "olga", "--organiser").split()[1]
    with installation.client(token) as client:
        cup = {"name": "Cup", "stages": [{"format": "knockout", "table_size": 2}]}
        path = f"/api/v1/tournaments/{client.post('/api/v1/tournaments/', json=cup).json()['id']}/"
        for name in ("ada", "ben"):
            account = {"username": name, "password": "hearts were led", "email": f"{name}@example.org"}
            client.post("/api/v1/signup/", json=account).raise_for_status()
            client.post(f"{path}entries/", json={"player": name}).raise_for_status()
        client.post(f"{path}start/").raise_for_status()
    installation.processes["web"].wait_until(lambda: len(mail_server.messages) >= 4, "the mail")
    tables = [message for message in mail_server.messages if "Confirm" not in message["Subject"]]
    assert sorted(message["To"] for message in tables) == ["ada@example.org", "ben@example.org"]
    assert installation.url in tables[0]["List-Unsubscribe"]
